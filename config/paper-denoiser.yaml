# Breitman et al. at full size: about 100,000 lightcones of an hour each.
#   snakemake denoiser inference --profile slurm --configfile config/paper-denoiser.yaml my-cluster.yaml
name: paper-denoiser
cluster: {train_on_gpu: true}

denoiser:
  posterior: external # of the luminosity functions, the optical depth and the dark fraction
  ensembles:
    training: &paper
      physics: lightcone
      box_mpc: 300
      cells: 200
      refinement: 3
      redshifts: # 40, evenly spaced in log(1 + z)
        [5.5, 5.78, 6.08, 6.38, 6.7, 7.04, 7.38, 7.75, 8.13, 8.52, 8.93, 9.36, 9.81, 10.28, 10.77,
         11.28, 11.81, 12.37, 12.95, 13.55, 14.18, 14.84, 15.53, 16.24, 16.99, 17.77, 18.58, 19.43,
         20.32, 21.24, 22.2, 23.21, 24.26, 25.35, 26.49, 27.68, 28.93, 30.22, 31.58, 33]
      sets: 900
      realisations: 100
      chunks: 1
      pairs: 0
      bins: paper
      jobs: 1350
    unseen: {<<: *paper, sets: 50, realisations: 200, pairs: 20, jobs: 180}
    toy: {box_mpc: 300, cells: 200, bins: paper, sets: 1, realisations: 35}
  spline: {width: 1024, rounds: 3, steps: 300000, batch_size: 512, learning_rate: 0.001}
  score:
    {channels: 32, levels: 4, steps: 500000, batch_size: 256, learning_rate: 0.0003, draws: 200,
     solver_steps: 30}
  test_rows: 40000

inference:
  denoiser: trained
  model:
    physics: lightcone
    box_mpc: 300
    cells: 200
    refinement: 3
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 13.5, 16.8, 22.7]
  mock:
    redshifts: [5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 16.8, 22.7]
    realisations: 200
    jobs: 50
  design: {rounds: [200, 200, 200], scatter: 50, jobs: 50}
