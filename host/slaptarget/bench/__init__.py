"""The maker's test bench: traces, the detector on its own, captures and link faults."""
