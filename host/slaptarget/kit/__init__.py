"""The kit's tools. Each guides a `builder`, measures with the `probe`, and ends on a `report`."""
