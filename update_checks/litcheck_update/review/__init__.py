"""What a change of the compiler did to the tests, by cause. It is a view of the updater's edits."""
