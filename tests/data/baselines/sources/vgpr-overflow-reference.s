.amdcl2; .gpu fiji
.kernel k; .config; .dims x; 
.text; 
v_mov_b32 v1, v20
s_endpgm
