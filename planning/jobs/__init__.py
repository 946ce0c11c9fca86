"""Background work. The row is the truth and the broker only a doorbell."""
