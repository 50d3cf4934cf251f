"""The kits' wiring: the one table behind the firmware's defaults and the drawings in board/.

Entry n is the GPIO of pad n. Pad 2s is seat s's left hand and pad 2s + 1 its right.
"""

# The full kit, on the ESP32-S3: clear of the strapping, USB, memory, UART and LED pins.
S3_BALANCED = (1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17)
S3_RAIL = 18  # the common end of the pads' resistors
S3_CENTRE = 21  # optional: the top of the centre's divider
S3_LIGHTS = 47  # optional: a WS2812 strip's data input
S3_REFERENCE = 40  # optional: the piezo disc that `slaptarget verify` times slaps against

# Every touch pin but GPIO 0 and 2, which common boards tie to a button and an LED.
ESP32_TOUCH = (4, 15, 13, 12, 14, 27, 33, 32)
ESP32_GROUNDS = (26, 25)  # held low for seats 3 and 4, since the board has too few GND pins
