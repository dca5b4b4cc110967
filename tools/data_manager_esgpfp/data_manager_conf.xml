<data_managers>
    <data_manager tool_file="data_manager/esgpfp_install_reference.xml" id="esgpfp_install_reference">
        <data_table name="esgpfp_references">
            <output>
                <column name="value"/>
                <column name="name"/>
                <column name="path" output_ref="entry">
                    <move type="directory">
                        <source>${path}</source>
                        <target base="${GALAXY_DATA_MANAGER_DATA_PATH}">esgpfp/${value}</target>
                    </move>
                    <value_translation>${GALAXY_DATA_MANAGER_DATA_PATH}/esgpfp/${value}</value_translation>
                    <value_translation type="function">abspath</value_translation>
                </column>
            </output>
        </data_table>
    </data_manager>
</data_managers>
