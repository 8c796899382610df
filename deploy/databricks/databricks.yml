# databricks bundle deploy, and then: databricks bundle run catspark_fit
bundle:
  name: catspark

variables:
  catspark_source:
    description: What pip builds the wheel from, such as a checkout or a git URL.
    default: ../..
  gpu_node:
    description: A GPU node type of your cloud.
    default: g5.xlarge

artifacts:
  catspark:
    type: whl
    build: python -m pip wheel --no-deps --wheel-dir dist ${var.catspark_source}
    path: .

resources:
  jobs:
    catspark_fit:
      name: catspark fit
      tasks:
        - task_key: run
          environment_key: catspark
          python_wheel_task:
            package_name: catspark
            entry_point: catspark
            parameters: [run, "${workspace.file_path}/features.yaml"]
      environments: &serverless
        - environment_key: catspark
          spec:
            environment_version: "4"
            dependencies: [./dist/*.whl]

    catspark_update:
      name: catspark update
      max_concurrent_runs: 1
      schedule: {quartz_cron_expression: "0 0 2 * * ?", timezone_id: UTC, pause_status: PAUSED}
      tasks:
        - task_key: update
          environment_key: catspark
          max_retries: 2
          python_wheel_task:
            package_name: catspark
            entry_point: catspark
            parameters: [update, "${workspace.file_path}/features.yaml"]
      environments: *serverless

    catspark_embeddings:
      name: catspark embeddings
      tasks:
        - task_key: run
          job_cluster_key: gpu
          libraries: [{whl: ./dist/*.whl}]
          python_wheel_task:
            package_name: catspark
            entry_point: catspark
            parameters: [run, "${workspace.file_path}/embeddings.yaml"]
      job_clusters:
        - job_cluster_key: gpu
          new_cluster:
            spark_version: 17.3.x-gpu-ml-scala2.13
            node_type_id: ${var.gpu_node}
            num_workers: 2
            data_security_mode: SINGLE_USER  # Standard access mode has no GPUs.

targets:
  dev:
    mode: development
    default: true
