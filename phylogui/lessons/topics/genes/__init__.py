"""Gene trees and species trees, and the ways in which they come to differ."""

from phylogui.lessons.topics.genes import concatenation, duplication, sorting, transfer

PARTS = (duplication.PART, transfer.PART, sorting.PART, concatenation.PART)
