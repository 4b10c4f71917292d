.amdcl2; .gpu fiji
.kernel k; .config; .dims x; .vgprsnum 128; .useargs
.text; 

s_endpgm
