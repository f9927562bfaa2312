; The Windows installer, for Inno Setup 6.3 or later. build.py defines Version and Bundle.

#define Window "{app}\phylogui-window.exe"

[Setup]
AppId=PhyloGUI
AppName=PhyloGUI
AppVersion={#Version}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
DefaultDirName={autopf}\PhyloGUI
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
UninstallDisplayIcon={#Window}

[InstallDelete]
; Modules are found by name, so those of an older version must not stay.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\PhyloGUI"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Project"; ValueType: string; ValueData: "PhyloGUI project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Project\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Project\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Data"; ValueType: string; ValueData: "Sequences or trees"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Data\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\PhyloGUI.Data\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.phylogui"; ValueType: string; ValueData: "PhyloGUI.Project"; Flags: uninsdeletekey
; These join "Open with", and take no file type away from another program.
Root: HKA; Subkey: "Software\Classes\.fasta\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.fas\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.fa\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.faa\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.fna\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.phy\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.phylip\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.nex\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.nexus\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.aln\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.meg\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.nwk\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.newick\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.tre\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.tree\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.treefile\OpenWithProgids"; ValueType: string; ValueName: "PhyloGUI.Data"; Flags: uninsdeletevalue
