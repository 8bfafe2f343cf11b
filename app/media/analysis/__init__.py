"""Choosing and decoding the few frames that analysis needs. No model runs here."""
