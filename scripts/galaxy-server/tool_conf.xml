<?xml version="1.0"?>
<toolbox>
    <section id="getext" name="Get Data">
        <tool file="data_source/upload.xml"/>
    </section>
</toolbox>
