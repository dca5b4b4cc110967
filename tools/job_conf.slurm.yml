# Cores and memory for the esgpfp tools on Slurm, sized for a Swiss-Prot reference. Add each part to your job_conf.yml;
# your default environment stays as it is. Galaxy passes them to a job as GALAXY_SLOTS and GALAXY_MEMORY_MB.
runners:
  esgpfp_slurm:
    load: galaxy.jobs.runners.cli:ShellJobRunner  # calls sbatch, so it needs no DRMAA library

execution:
  environments:
    esgpfp_small:
      <<: &slurm {runner: esgpfp_slurm, shell_plugin: LocalShell, job_plugin: Slurm, tmp_dir: true}
      job_ncpus: 1
      job_--mem: 4000
      job_time: "01:00:00"
    esgpfp_evaluate:
      <<: *slurm
      job_ncpus: 4
      job_--mem: 6000
      job_time: "02:00:00"
    esgpfp_search:
      <<: *slurm
      job_ncpus: 8
      job_--mem: 8000
      job_time: "04:00:00"
    esgpfp_build:
      <<: *slurm
      job_ncpus: 8
      job_--mem: 12000
      job_time: "08:00:00"

tools:
  - {id: esgpfp_build, environment: esgpfp_build}
  - {id: esgpfp_rebuild, environment: esgpfp_build}
  - {id: esgpfp_install_reference, environment: esgpfp_build}
  - {id: esgpfp_benchmark, environment: esgpfp_build}
  - {id: esgpfp_predict, environment: esgpfp_search}
  - {id: esgpfp_search, environment: esgpfp_search}
  - {id: esgpfp_neighbors, environment: esgpfp_search}
  - {id: esgpfp_score, environment: esgpfp_search}
  - {id: esgpfp_evaluate, environment: esgpfp_evaluate}
  - {id: esgpfp_fam, environment: esgpfp_small}
  - {id: esgpfp_report, environment: esgpfp_small}
  - {id: esgpfp_explain, environment: esgpfp_small}
  - {id: esgpfp_export, environment: esgpfp_small}
  - {id: esgpfp_enrich, environment: esgpfp_small}
  - {id: esgpfp_validate, environment: esgpfp_small}
  - {id: esgpfp_split, environment: esgpfp_small}
  - {id: esgpfp_merge, environment: esgpfp_small}
  - {id: esgpfp_merge_runs, environment: esgpfp_small}
