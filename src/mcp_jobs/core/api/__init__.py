"""What views may do. Each operation takes its caller, or a `JobView` that the caller was given."""
