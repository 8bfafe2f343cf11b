"""Opening a source file: what it holds, its clock, its packets and its decoded frames."""
