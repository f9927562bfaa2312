"""Trees against trees: distances, tanglegrams, gene concordance, species trees and reconciliation."""
