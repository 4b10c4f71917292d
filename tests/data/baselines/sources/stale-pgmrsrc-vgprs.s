.amdcl2; .gpu fiji
.kernel k; .config; .dims x; .vgprsnum 36; .pgmrsrc1 0xac0007
.text; 
v_mov_b32 v35, 0
s_endpgm
