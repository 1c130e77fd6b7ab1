"""`./dev bench --sizing`: real jobs that find their own memory."""
