<?xml version="1.0"?>
<toolbox monitor="false" tool_path="${tool_conf_dir}/tools">
    <section id="esgpfp" name="GO term prediction (esgpfp)">
        <label id="esgpfp_label_predict" text="Predict"/>
        <tool file="esgpfp/esgpfp_predict.xml"/>
        <tool file="esgpfp/esgpfp_report.xml"/>
        <tool file="esgpfp/esgpfp_explain.xml"/>
        <tool file="esgpfp/esgpfp_export.xml"/>
        <tool file="esgpfp/esgpfp_enrich.xml"/>
        <label id="esgpfp_label_step_by_step" text="Step by step"/>
        <tool file="esgpfp/esgpfp_build.xml"/>
        <tool file="esgpfp/esgpfp_rebuild.xml"/>
        <tool file="esgpfp/esgpfp_search.xml"/>
        <tool file="esgpfp/esgpfp_fam.xml"/>
        <tool file="esgpfp/esgpfp_score.xml"/>
        <label id="esgpfp_label_evaluate" text="Evaluate"/>
        <tool file="esgpfp/esgpfp_benchmark.xml"/>
        <tool file="esgpfp/esgpfp_evaluate.xml"/>
        <tool file="esgpfp/esgpfp_validate.xml"/>
        <label id="esgpfp_label_run_in_parallel" text="Run in parallel"/>
        <tool file="esgpfp/esgpfp_split.xml"/>
        <tool file="esgpfp/esgpfp_merge.xml"/>
        <tool file="esgpfp/esgpfp_merge_runs.xml"/>
        <tool file="esgpfp/esgpfp_neighbors.xml"/>
    </section>
</toolbox>
