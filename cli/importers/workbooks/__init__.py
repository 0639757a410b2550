"""What runs in the process that reads a workbook. Calamine gives the values, and a module a format the rest."""
