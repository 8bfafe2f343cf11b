"""The docked panels beside the monitors. Each is a `Panel`, and is listed in `Window._lay_out`."""
