"""The statistical methods, which take arrays and return immutable results.

W is the coefficients in the units of the data, and w the rows' weights. Z is the design matrix in
the centred, scaled `Basis`, and beta the coefficients of Z. An R factor is the triangle of a QR
decomposition. Matrices are stored transposed, with a column for each row of the table.
"""
