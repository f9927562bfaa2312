"""The substitution models that have a name."""

from typing import Literal, NamedTuple

ModelKind = Literal["dna", "protein", "codon", "standard"]

USER_MATRIX = "USER"
BASE_PAIRS = ("AC", "AG", "AT", "CG", "CT", "GT")


class Family(NamedTuple):
    """`frequencies` is what a model string with no frequency part means; "" is a matrix's published ones.

    `parameters` name the values in braces. A nucleotide model's `classes` give each of `BASE_PAIRS` the number of its
    parameter, counted from 1, or 0 for the rate that is held at 1.
    """

    name: str
    kind: ModelKind
    frequencies: str
    sentence: str
    parameters: tuple[str, ...] = ()
    classes: tuple[int, ...] = ()


def _nucleotide(name: str, frequencies: str, digits: str, rates: str) -> Family:
    classes = tuple(map(int, digits))
    parameters = tuple(
        "=".join(pair for pair, member in zip(BASE_PAIRS, classes, strict=True) if member == number)
        for number in range(1, max(classes) + 1)
    )
    sentence = f"{rates}; {'equal' if frequencies == 'FQ' else 'unequal'} base frequencies."
    return Family(name, "dna", frequencies, sentence, parameters, classes)


_NUCLEOTIDE = [
    _nucleotide(name, frequencies, digits, rates)
    for equal, unequal, digits, rates in (
        ("JC", "F81", "000000", "One rate for all changes"),
        ("K80", "HKY", "010010", "Transitions and transversions differ"),
        ("TNe", "TN", "010020", "Two transition rates and one for transversions"),
        ("K81", "K81u", "012210", "One transition rate and two for transversions (AC = GT, AT = CG)"),
        ("TPM2", "TPM2u", "121020", "One transition rate and two for transversions (AC = AT, CG = GT)"),
        ("TPM3", "TPM3u", "120120", "One transition rate and two for transversions (AC = CG, AT = GT)"),
        ("TIMe", "TIM", "012230", "Two transition rates and two for transversions (AC = GT, AT = CG)"),
        ("TIM2e", "TIM2", "121030", "Two transition rates and two for transversions (AC = AT, CG = GT)"),
        ("TIM3e", "TIM3", "120130", "Two transition rates and two for transversions (AC = CG, AT = GT)"),
        ("TVMe", "TVM", "123420", "One transition rate and four for transversions"),
        ("SYM", "GTR", "123450", "Each pair of bases has its own rate"),
    )
    for name, frequencies in ((equal, "FQ"), (unequal, "F"))
]
_F84 = Family(
    "F84", "dna", "F", "Like HKY, with transition rates that follow the base frequencies.", ("k",), (0, 1, 0, 0, 1, 0)
)
_PROTEIN = [
    Family(name, "protein", "", sentence)
    for name, sentence in (
        ("LG", "A general matrix, and the usual first choice (Le and Gascuel 2008)."),
        ("WAG", "A general matrix from globular proteins (Whelan and Goldman 2001)."),
        ("JTT", "A general matrix from counts in close pairs (Jones, Taylor and Thornton 1992)."),
        ("JTTDCMut", "JTT, derived anew from its counts (Kosiol and Goldman 2005)."),
        ("Dayhoff", "The PAM matrix (Dayhoff, Schwartz and Orcutt 1978)."),
        ("DCMut", "The PAM matrix, derived anew from its counts (Kosiol and Goldman 2005)."),
        ("Blosum62", "Rates from the BLOSUM62 alignment scores (Henikoff and Henikoff 1992)."),
        ("mtREV", "Mitochondrial proteins of vertebrates (Adachi and Hasegawa 1996)."),
        ("mtMAM", "Mitochondrial proteins of mammals (Yang, Nielsen and Hasegawa 1998)."),
        ("mtART", "Mitochondrial proteins of arthropods (Abascal, Posada and Zardoya 2007)."),
        ("mtZOA", "Mitochondrial proteins of animals (Rota-Stabelli, Yang and Telford 2009)."),
        ("cpREV", "Chloroplast proteins (Adachi, Waddell, Martin and Hasegawa 2000)."),
        ("cpREV64", "Chloroplast proteins, a later estimate (Zhong, Yonezawa, Zhong and Hasegawa 2010)."),
    )
]
_OTHERS = [
    Family("Poisson", "protein", "FQ", "One rate for all changes; equal amino acid frequencies."),
    Family(USER_MATRIX, "protein", "", "Your own matrix, from a file in PAML's format."),
    Family("GY", "codon", "F3X4", "Codons, with dN/dS and kappa; rates follow the new codon.", ("dN/dS", "kappa")),
    Family("MG", "codon", "F3X4", "Codons, with dN/dS; rates follow the new base.", ("dN/dS",)),
    Family("MGK", "codon", "F3X4", "Codons, with dN/dS and kappa; rates follow the new base.", ("dN/dS", "kappa")),
    Family("MK", "standard", "FQ", "One rate for all changes between the states of a character."),
]

FAMILIES = {family.name: family for family in (*_NUCLEOTIDE[:4], _F84, *_NUCLEOTIDE[4:], *_PROTEIN, *_OTHERS)}

_ALIASES = {
    "JC": "JC69",
    "K80": "K2P",
    "HKY": "HKY85",
    "TN": "TrN TN93",
    "TNe": "TrNef TNef TrNe TN93e",
    "K81": "K3P K3ST TPM1",
    "K81u": "K3Pu K81uf K3Puf TPM1u TPM1uf",
    "TPM2u": "TPM2uf",
    "TPM3u": "TPM3uf",
    "TIM": "TIM1",
    "TIMe": "TIMef TIM1e TIM1ef",
    "TIM2e": "TIM2ef",
    "TIM3e": "TIM3ef",
    "TVMe": "TVMef",
    "GTR": "REV",
    "JTT": "Jones",
    "JTTDCMut": "JTT-DCMut",
    "Dayhoff": "PAM",
    "DCMut": "Dayhoff-DCMut",
    "mtREV": "mtREV24",
    "cpREV": "cpREV10",
    "GY": "GY94",
    "MG": "MG94",
    "MK": "JC2",
}
SPELLINGS = {
    spelling.upper(): family
    for name, family in FAMILIES.items()
    for spelling in (name, *_ALIASES.get(name, "").split())
}

# What the other parts of a model string do, for the panel.
PART_SENTENCES = {
    "+F": "State frequencies are counted from the data.",
    "+FO": "State frequencies are fitted by likelihood.",
    "+FQ": "All states are equally frequent.",
    "+F1X4": "Codon frequencies follow from the four base frequencies.",
    "+F3X4": "Codon frequencies follow from the base frequencies at each of the three positions.",
    "+F61": "Each codon's frequency is counted from the data.",
    "+I": "A share of the sites never changes.",
    "+G": "Rates vary among sites, following a gamma distribution.",
    "+R": "Rates vary among sites, in categories whose rates and shares are fitted freely.",
    "+ASC": "Corrects for data from which the constant columns were left out, such as SNPs or morphology.",
}


def families(kind: str) -> list[Family]:
    """The built-in models for one kind of data. Nucleotide models come simplest first."""
    return [family for family in FAMILIES.values() if family.kind == kind and family.name != USER_MATRIX]
