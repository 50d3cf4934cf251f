# slaptarget: the board boots this file.
from slap_firmware.app import main

main()
