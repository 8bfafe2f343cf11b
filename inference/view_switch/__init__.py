"""The models for choosing the camera: Switch-a-View's network and inputs, and finding subject and speech."""
