# The Galaxy of scripts/galaxy, which puts its own folders and port in place of /srv and 9090.
gravity:
  process_manager: multiprocessing
  gunicorn: {bind: "127.0.0.1:9090", preload: false}
  celery: {enable_beat: false, concurrency: 1, loglevel: WARNING}

galaxy:
  # As in docs/galaxy-admin.md
  tool_config_file: /srv/galaxy/config/tool_conf.xml,/srv/esgpfp/tool_conf.xml
  tool_data_table_config_path: /srv/galaxy/config/tool_data_table_conf.xml,/srv/esgpfp/tools/esgpfp/tool_data_table_conf.xml.sample
  data_manager_config_file: /srv/galaxy/config/data_manager_conf.xml,/srv/esgpfp/tools/data_manager_esgpfp/data_manager_conf.xml
  dependency_resolvers:
    - type: galaxy_packages
      base_path: /srv/galaxy/dependencies
    - type: conda

  # One administrator, with no login and no downloads
  single_user: admin@example.org
  admin_users: admin@example.org
  data_dir: /srv/galaxy/data
  tool_data_path: /srv/galaxy/tool-data
  job_config_file: /srv/galaxy/config/job_conf.yml
  conda_auto_init: false
  involucro_auto_init: false
  enable_celery_tasks: true
  metadata_strategy: directory_celery  # no new interpreter after each job
  log_level: INFO
