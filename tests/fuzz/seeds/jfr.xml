<event type="jdk.GCHeapSummary">
<value name="startTime">2026-12-27T10:42:55.452431131Z</value>
<value name="gcId">0</value>
<value name="when">Before GC</value>
<struct name="heapSpace">
<value name="start">4160749568</value>
<value name="committedEnd">4294967296</value>
<value name="committedSize">134217728</value>
<value name="reservedEnd">4294967296</value>
<value name="reservedSize">134217728</value>
</struct>
<value name="heapUsed">34525184</value>
</event>
<event type="jdk.GCHeapSummary">
<value name="startTime">2026-12-27T10:42:55.501806088Z</value>
<value name="gcId">0</value>
<value name="when">After GC</value>
<struct name="heapSpace">
<value name="start">4160749568</value>
<value name="committedEnd">4294967296</value>
<value name="committedSize">134217728</value>
<value name="reservedEnd">4294967296</value>
<value name="reservedSize">134217728</value>
</struct>
<value name="heapUsed">6633472</value>
</event>
<event type="jdk.GCPhasePause">
<value name="startTime">2026-12-27T10:42:55.452428818Z</value>
<value name="duration">PT0.049381016S</value>
<struct name="eventThread">
<value name="osName">VM Thread</value>
<value name="osThreadId">5282</value>
<value name="javaName" xsi:nil="true"/>
<value name="javaThreadId">0</value>
<struct name="group" xsi:nil="true"/>
</struct>
<value name="gcId">0</value>
<value name="name">GC Pause</value>
</event>
<event type="jdk.GarbageCollection">
<value name="startTime">2026-12-27T10:42:55.452428818Z</value>
<value name="duration">PT0.049381016S</value>
<value name="gcId">0</value>
<value name="name">G1New</value>
<value name="cause">G1 Evacuation Pause</value>
<value name="sumOfPauses">PT0.049381016S</value>
<value name="longestPause">PT0.049381016S</value>
</event>
<event type="jdk.GCHeapSummary">
<value name="startTime">2026-12-27T10:42:56.007761348Z</value>
<value name="gcId">1</value>
<value name="when">Before GC</value>
<struct name="heapSpace">
<value name="start">4160749568</value>
<value name="committedEnd">4294967296</value>
<value name="committedSize">134217728</value>
<value name="reservedEnd">4294967296</value>
<value name="reservedSize">134217728</value>
</struct>
<value name="heapUsed">35993600</value>
</event>
<event type="jdk.GCHeapSummary">
