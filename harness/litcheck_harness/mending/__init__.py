"""The smallest edit that lets hand-written checks pass. Text in, edits or reasons out: nothing here runs or writes."""
