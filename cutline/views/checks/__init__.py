"""The checks on a result as sentences and tables: comparison, calibration, segments, periods and requirements."""
