"""Values as plain data: sent, compared, read and written out."""
