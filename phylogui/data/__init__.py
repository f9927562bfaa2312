"""Immutable, array-backed values: alphabets, alignments, trees and distance matrices."""
