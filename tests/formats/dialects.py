"""Small files in the dialects of other programs. Each in a group holds the same data."""

NAMES = ("alpha", "beta", "gamma")
ROWS = ("ACGTACGTAC-TTG", "ACGTACCTAC-TTA", "AGGTAC?TACGTTG")

ALIGNMENTS = {
    "fasta": ">alpha\nACGTACGTAC-TTG\n>beta\nACGTACCTAC-TTA\n>gamma\nAGGTAC?TACGTTG\n",
    "fasta untidy": "\n;note\n> alpha \nacgtacg tac\n~ttg\n\n>beta\n;x\nACGTACCTAC-TTA\t\n>gamma\nAGGTAC?TACGTTG",
    "fasta with matches": ">alpha\nACGTACGTAC-TTG\n>beta\n......C...-..A\n>gamma\n.G....?...G...\n",
    "fasta with dots for gaps": ">alpha\nACGTACGTAC.TTG\n>beta\nACGTACCTAC.TTA\n>gamma\nAGGTAC?TACGTTG\n",
    "fasta with positions": ">alpha\n  1 acgtacgtac\n 11 -ttg\n>beta\nACGTACCTAC-TTA\n>gamma\nAGGTAC?TACGTTG\n",
    "phylip": "3 14\nalpha ACGTACGTAC-TTG\nbeta ACGTACCTAC-TTA\ngamma AGGTAC?TACGTTG\n",
    "phylip interleaved": " 3 14\nalpha     ACGTA CGTAC\nbeta      ACGTA CCTAC\ngamma     AGGTA C?TAC\n\n"
    "-TTG\n-TTA\nGTTG\n",
    "phylip sequential": "3 14\nalpha     ACGTACGTAC\n-TTG\nbeta      ACGTACCTAC\n-TTA\ngamma     AGGTAC?TAC\nGTTG\n",
    "phylip named blocks": "3 14\nalpha ACGTACGTAC\nbeta ACGTACCTAC\ngamma AGGTAC?TAC\n\n"
    "alpha -TTG\nbeta -TTA\ngamma GTTG\n",
    "paml numbered": "3 14\nalpha\nACGTACGTAC 10\n-TTG 14\nbeta\nACGTACCTAC 10\n-TTA 14\ngamma\nAGGTAC?TAC 10\n"
    "GTTG 14\n"
    "\n// end of file\nNotes by the author\n123123\n",
    "paml names first": "3 14 I\nalpha\nbeta\ngamma\n1\nACG TAC GTA\n... ... C..\n.G. ... ?..\n10\nC-T TG\n"
    ".-. .A\n.G. ..\n",
    "paml genes": "3 14 G\nG 2 6 8\nalpha  ACGTACGTAC-TTG\nbeta  ACGTACCTAC-TTA\ngamma  AGGTAC?TACGTTG\n",
    "paml with stop codons": "3 14\n>alpha\nACGTACGTAC-TTGTAA\n>beta\nACGTACCTAC-TTATAA\n>gamma\nAGGTAC?TACGTTGTAA\n",
    "nexus": "#NEXUS\nbegin data;\ndimensions ntax=3 nchar=14;\nformat datatype=dna;\nmatrix\n"
    "alpha ACGTACGTAC-TTG\nbeta ACGTACCTAC-TTA\ngamma AGGTAC?TACGTTG\n;\nend;\n",
    "nexus interleaved": "#nexus [a [nested; it's] note]\n"
    "BEGIN TAXA; DIMENSIONS NTAX = 3; TAXLABELS alpha 'beta' gamma;"
    "ENDBLOCK;\nbegin private; it's 5' of \"nothing\"; end;\n"
    "Begin Characters; Dimensions nchar=14; Format Interleave DataType=DNA Gap=~ Missing=* MatchChar=: ;\nMatrix\n"
    "[1 2 3]\nalpha ACGTA CGTAC [10]\nbeta  ::::: :C:::\ngamma :G::: :*:::\n\nALPHA ~TTG\nbeta ~::A\ngamma G:::;\nEnd;",
    "nexus wrapped": "#NEXUS\n"
    "begin data; dimensions ntax=3 nchar=14; format datatype=nucleotide interleave=no;\nmatrix\n"
    "alpha\nACGTACG\nTAC-TTG\nbeta ACGTACC\nTAC-TTA gamma AGGTAC?TACGTTG;\nend;\n",
    "nexus without labels": "#NEXUS\n"
    "begin taxa; taxlabels alpha beta gamma; end; begin characters; dimensions nchar=14;"
    'format nolabels datatype=dna equate="z=A";\nmatrix\nZCGTACGTAC-TTG\nACGTACCTAC-TTA\nAGGTAC?TACGTTG\n; end;',
    "nexus transposed": "#NEXUS\nbegin data; dimensions ntax=3 nchar=14; format transpose datatype=dna;"
    "taxlabels alpha beta gamma; matrix\n"
    + "".join(f"c{number} {''.join(column)}\n" for number, column in enumerate(zip(*ROWS, strict=True)))
    + "; end;",
    "clustal": "CLUSTAL O(1.2.4) multiple sequence alignment\n\n\nalpha   ACGTACGTAC\t10\nbeta    ACGTACCTAC\t10\n"
    "gamma   AGGTAC?TAC\t10\n        * **** ***\n\nalpha   -TTG\t13\nbeta    -TTA\t13\ngamma   GTTG\t14\n         **\n",
    "muscle": "MUSCLE (3.8) multiple sequence alignment\n\nalpha ACGTACGTAC-TTG\nbeta ACGTACCTAC-TTA\n"
    "gamma AGGTAC?TACGTTG\n",
    "mega": "#MEGA\n!Title: three;\n!Format DataType=Nucleotide NSeqs=3 NSites=14\n Identical=. Missing=? Indel=-;\n"
    "!Gene=one;\n#alpha_{apes} ACGTACGTAC [10]\n#beta ......C...\n#gamma .G....?...\n!Label __________;\n"
    "!Gene=two;\n#alpha -TTG\n#beta -..A\n#gamma G...\n",
    "mega old": '#mega\nTITLE: three [or so\n\n#alpha "first" ACGTACGTAC\n-TTG\n#beta\nACGTACCTAC-TTA\n'
    "#gamma AGGTAC?TACGTTG\n",
    "stockholm": "# STOCKHOLM 1.0\n#=GF ID x\nalpha ACGTACGTAC\nbeta ACGTACCTAC\n#=GR beta SS ..<<..>>..\n"
    "gamma AGGTAC?TAC\n\nalpha .TTG\nbeta -TTA\ngamma gTTG\n//\n",
    "msf": "!!NA_MULTIPLE_ALIGNMENT 1.0\nPileUp\n\n x.msf  MSF: 14  Type: N  Check: 1 ..\n\n"
    " Name: alpha oo Len: 14 Check: 1\n Name: beta oo Len: 14 Check: 1\n Name: gamma oo Len: 14 Check: 1\n\n//\n\n"
    "      1        14\nalpha ACGTACGTAC .TTG\nbeta ACGTACCTAC ~TTA\ngamma AGGTAC?TAC GTTG\n",
    "pir": ">DL;alpha\nthe first\nACGTACGTAC\n-TTG*\n>DL;beta\n\nACGTACCTAC-TTA\n*\n>DL;gamma\nx\nAGGTAC?TAC GTTG*\n",
    "genbank": "".join(
        f"LOCUS       {name} 14 bp DNA\nFEATURES\nORIGIN\n        1 {row[:10].lower()} {row[10:]}\n//\n"
        for name, row in zip(NAMES, ROWS, strict=True)
    ),
}

NEWICK = "(a:1.0,b:2.0,(c:0.5,d:0.25)90:3.0);"
TREES = {
    "newick": "(a:1,b:2,(c:0.5,d:0.25)90:3);\n",
    "wrapped": "(\na : 1 ,\nb:2E+000,(c:.5,\nd:2.5e-1)\n90:3)",
    "quoted": "[a [nested] note] ('a':1,\"b\"[x, (y)]:2,(c:[&rate=1]0.5,d:0.25)'90':3);",
    "raxml": "(a:1,b:2,(c:0.5,d:0.25):3[90]);",
    "nhx": "(a:1[&&NHX:S=x],b:2,(c:0.5,d:0.25):3[&&NHX:D=N:B=90]);",
    "paml": " 4 1\n\n(a #1:1,b:2 $2,(c:0.5,d:0.25)90:3); // best\n\n(a,b,c,d);\n",
    "phylip weights": "(a:1,b:2,(c:0.5,d:0.25)90:3)[0.5];",
    "named": "gene1 = (a:1,b:2,(c:0.5,d:0.25)90:3);",
    "nexus": "#NEXUS\nbegin trees;\ntranslate 1 a, 2 'b',\n3 c, 4 d,;\n"
    "tree * one [&lnP=-5] = [&U] (1:1,2:2,(3:0.5,4:0.25)90:3);\n",
    "nexus without a semicolon": "#NEXUS\nbegin trees;\ntree t = (a:1,b:2,(c:0.5,d:0.25)90:3)\nend;\n",
    "taxon numbers": "#NEXUS\nbegin taxa; taxlabels a b c d; end;\n"
    "begin trees; utree 1=(1:1,B:2,(3:0.5,4:0.25)90:3); end;",
    "figtree": "#NEXUS\nbegin taxa; taxlabels a[&!color=#ff0000] b c d; end;\n"
    'begin trees; tree t = [&U] (a:1,b:2,(c:0.5,d:0.25)[&label=90]:3); end;\nbegin figtree; set x="y"; end;',
    "phyloxml": '<?xml version="1.0" encoding="ISO-8859-1"?>\n<phyloxml xmlns="http://www.phyloxml.org"><phylogeny>'
    '<clade><clade branch_length="1"><name>a</name></clade><clade><branch_length>2</branch_length>'
    "<taxonomy><scientific_name>b</scientific_name></taxonomy></clade>"
    '<clade branch_length="3"><confidence type="bootstrap">90</confidence>'
    '<clade branch_length="0.5"><sequence><name>c</name></sequence></clade>'
    '<clade branch_length="0.25"><name> d </name></clade></clade></clade></phylogeny></phyloxml>',
}

DISTANCES = [0.1, 0.2, 0.35]
MATRICES = {
    "phylip square": "3\nalpha 0 0.1 0.2\nbeta 0.1 0 0.35\ngamma 0.2 0.35 0\n",
    "phylip wrapped": "  3\nalpha     0.0 0.1\n 0.2\nbeta      0.1 0.0\n 0.35\ngamma     0.2 0.35\n 0.0\n",
    "phylip lower": "3\nalpha\nbeta 0.1\ngamma 0.2\t0.35\n",
    "phylip lower with diagonal": "3\nalpha 0\nbeta 0.1 0\ngamma 0.2 0.35 -0.0\n",
    "phylip upper": "3\nalpha 0.1 0.2\nbeta 0.35\ngamma\n",
    "mega lower": "#mega\n!Title x;\n!Format DataType=Distance NTaxa=3;\n[1] #alpha\n[2] #beta\n[3] #gamma\n"
    "[ 1 2 3 ]\n[1] [0.01][0.02]\n[2] 0.1 [0.03]\n[3] 0.2 0.35\n",
    "mega upper": "#mega\n!Format DataType=Distance DataFormat=UpperRight;\n#alpha\n#beta\n#gamma\n0.1 0.2\n0.35\n",
    "nexus": "#NEXUS\nbegin taxa; taxlabels alpha beta gamma; end;\nbegin distances; format nodiagonal; matrix\n"
    "alpha\nbeta 0.1\ngamma 0.2 0.35; end;",
    "csv": ",alpha,beta,gamma\nalpha,0,0.1,0.2\nbeta,0.1,0,0.35\ngamma,0.2,0.35,0\n",
    "csv with a corner": "taxon,alpha,beta,gamma\nalpha,0,0.1,0.2\nbeta,0.1,0,0.35\ngamma,0.2,0.35,0\n",
    "csv in another order": ",gamma,alpha,beta\nalpha,0.2,0,0.1\nbeta,0.35,0.1,0\ngamma,0,0.2,0.35\n",
    "csv without column names": "alpha,0,0.1,0.2\nbeta,0.1,0,0.35\ngamma,0.2,0.35,0\n",
    "csv without row names": "alpha,beta,gamma\n0,0.1,0.2\n0.1,0,0.35\n0.2,0.35,0\n",
    "csv lower": ",alpha,beta,gamma\nalpha,,,\nbeta,0.1,,\ngamma,0.2,0.35,\n",
    "csv upper with dashes": ",alpha,beta,gamma\nalpha,-,0.1,0.2\nbeta,,-,0.35\ngamma,,,-\n",
    "csv lower without edges": ",alpha,beta\nbeta,0.1\ngamma,0.2,0.35\n",
    "csv upper without edges": ",beta,gamma\nalpha,0.1,0.2\nbeta,,0.35\n",
    "csv from mega": "alpha,,,\nbeta,0.1,,\ngamma,0.2,0.35,\n",
    "csv from a spreadsheet": "Table 1;;;\n;;;\n;alpha;beta;gamma\nalpha;0;0,1;0,2\n;;;\nbeta;0,1;0;0,35\n"
    "gamma;0,2;0,35;0\n;;;\nSource: us;;;\n",
    "table from r": '"alpha" "beta" "gamma"\n"alpha" 0 0.1 0.2\n"beta" 0.1 0 0.35\n"gamma" 0.2 0.35 0\n',
    "tabs": "\talpha\tbeta\tgamma\nalpha\t0\t0.1\t0.2\nbeta\t0.1\t0\t0.35\ngamma\t0.2\t0.35\t0\n",
}

EVERY = {
    f"{kind} {name}": text
    for kind, group in {"alignment": ALIGNMENTS, "tree": TREES, "matrix": MATRICES}.items()
    for name, text in group.items()
}
