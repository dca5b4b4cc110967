# A sample for Galaxy on Slurm, sized for a Swiss-Prot reference. Merge it into your job_conf.yml.
# Galaxy passes each job its cores and memory as GALAXY_SLOTS and GALAXY_MEMORY_MB.
runners:
  slurm:
    load: galaxy.jobs.runners.slurm:SlurmJobRunner

execution:
  default: esgpfp_small
  environments:
    esgpfp_small:
      runner: slurm
      tmp_dir: true
      native_specification: --nodes=1 --ntasks=1 --cpus-per-task=1 --mem=4000 --time=01:00:00
    esgpfp_score:
      runner: slurm
      tmp_dir: true
      native_specification: --nodes=1 --ntasks=1 --cpus-per-task=4 --mem=6000 --time=02:00:00
    esgpfp_search:
      runner: slurm
      tmp_dir: true
      native_specification: --nodes=1 --ntasks=1 --cpus-per-task=8 --mem=8000 --time=04:00:00
    esgpfp_build:
      runner: slurm
      tmp_dir: true
      native_specification: --nodes=1 --ntasks=1 --cpus-per-task=8 --mem=12000 --time=08:00:00

tools:
  - {id: esgpfp_build, environment: esgpfp_build}
  - {id: esgpfp_rebuild, environment: esgpfp_build}
  - {id: esgpfp_install_reference, environment: esgpfp_build}
  - {id: esgpfp_benchmark, environment: esgpfp_build}
  - {id: esgpfp_predict, environment: esgpfp_search}
  - {id: esgpfp_search, environment: esgpfp_search}
  - {id: esgpfp_neighbors, environment: esgpfp_search}
  - {id: esgpfp_score, environment: esgpfp_score}
  - {id: esgpfp_evaluate, environment: esgpfp_score}
  - {id: esgpfp_fam, environment: esgpfp_small}
  - {id: esgpfp_report, environment: esgpfp_small}
  - {id: esgpfp_explain, environment: esgpfp_small}
  - {id: esgpfp_export, environment: esgpfp_small}
  - {id: esgpfp_enrich, environment: esgpfp_small}
  - {id: esgpfp_validate, environment: esgpfp_small}
  - {id: esgpfp_split, environment: esgpfp_small}
  - {id: esgpfp_merge, environment: esgpfp_small}
