.amdcl2; .gpu fiji
.kernel k; .config; .dims x; 
.text; 
v_mov_b32 v20, v1
s_endpgm
