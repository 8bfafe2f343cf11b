"""Showing and playing footage: the program monitor, the cameras' monitors, playback, proxies and VLC."""
