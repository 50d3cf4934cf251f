from slaptarget.cli import main

main()
