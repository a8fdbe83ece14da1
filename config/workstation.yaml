name: workstation
lightcone: {box_mpc: 1223, cells: 256, depth_cells: null}
