<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-phylogui">
    <comment>PhyloGUI project</comment>
    <icon name="phylogui"/>
    <glob pattern="*.phylogui"/>
  </mime-type>
  <mime-type type="text/x-fasta">
    <comment>FASTA sequences</comment>
    <glob pattern="*.fasta"/>
    <glob pattern="*.fas"/>
    <glob pattern="*.fa"/>
    <glob pattern="*.faa"/>
    <glob pattern="*.fna"/>
  </mime-type>
  <mime-type type="text/x-phylip">
    <comment>PHYLIP data</comment>
    <glob pattern="*.phy"/>
    <glob pattern="*.phylip"/>
  </mime-type>
  <mime-type type="text/x-nexus">
    <comment>NEXUS data</comment>
    <glob pattern="*.nex"/>
    <glob pattern="*.nexus"/>
  </mime-type>
  <mime-type type="text/x-clustal">
    <comment>Clustal alignment</comment>
    <glob pattern="*.aln"/>
  </mime-type>
  <mime-type type="text/x-mega">
    <comment>MEGA data</comment>
    <glob pattern="*.meg"/>
  </mime-type>
  <mime-type type="text/x-newick">
    <comment>Newick trees</comment>
    <glob pattern="*.nwk"/>
    <glob pattern="*.newick"/>
    <glob pattern="*.tre"/>
    <glob pattern="*.tree"/>
    <glob pattern="*.treefile"/>
  </mime-type>
</mime-info>
