"""The kit builder's commands, and the options that they share."""

import click

port_option = click.option(
    "--port", metavar="PORT_OR_URL", help="The target's serial port; else it is sought."
)
virtual_option = click.option(
    "--virtual", is_flag=True, help="Try it on a virtual target, with simulated hands."
)
