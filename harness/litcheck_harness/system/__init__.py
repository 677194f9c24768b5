"""All that depends on the operating system: `fork`, descriptors, `/proc` and signals. A port starts here."""
