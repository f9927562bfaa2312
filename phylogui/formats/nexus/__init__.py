"""NEXUS: alignments, sets of columns, trees and distances."""
