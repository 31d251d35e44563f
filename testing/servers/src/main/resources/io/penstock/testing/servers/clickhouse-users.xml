<!-- The test server cannot create users by SQL, so all that the tests need are here. -->
<clickhouse>
  <profiles>
    <!-- What speeds up large queries takes longer than any test's query, above all on an emulated server. -->
    <default>
      <max_threads>1</max_threads>
      <local_filesystem_read_method>pread</local_filesystem_read_method>
      <optimize_move_to_prewhere>0</optimize_move_to_prewhere>
      <optimize_use_projections>0</optimize_use_projections>
      <query_plan_optimize_prewhere>0</query_plan_optimize_prewhere>
      <use_query_condition_cache>0</use_query_condition_cache>
      <use_statistics>0</use_statistics>
      <materialize_statistics_on_insert>0</materialize_statistics_on_insert>
      <compile_expressions>0</compile_expressions>
      <compile_aggregate_expressions>0</compile_aggregate_expressions>
      <compile_sort_description>0</compile_sort_description>
    </default>
    <!-- Each of these would lose, repeat or change rows if the sink did not overrule it. -->
    <careless>
      <limit>1</limit>
      <max_insert_block_size>10</max_insert_block_size>
      <min_insert_block_size_rows>10</min_insert_block_size_rows>
      <min_insert_block_size_bytes>10</min_insert_block_size_bytes>
      <deduplicate_insert>disable</deduplicate_insert>
      <deduplicate_blocks_in_dependent_materialized_views>0</deduplicate_blocks_in_dependent_materialized_views>
      <input_format_with_types_use_header>0</input_format_with_types_use_header>
      <wait_for_async_insert>0</wait_for_async_insert>
      <session_timezone>Asia/Tokyo</session_timezone>
    </careless>
    <limited>
      <limit>3</limit>
    </limited>
    <starved>
      <max_memory_usage>30000000</max_memory_usage>
    </starved>
  </profiles>
  <quotas>
    <default/>
  </quotas>
  <users>
    <!-- The engine starts its listener as this user, and can give no password. -->
    <default>
      <password/>
      <grants>
        <query>GRANT SYSTEM LISTEN ON *.*</query>
        <query>GRANT SELECT ON system.numbers</query>
      </grants>
    </default>
    <admin>
      <password>${password}</password>
    </admin>
    <!-- The stored sample of a shared insert is encrypted under this password. -->
    <upgraded>
      <password>password-of-the-sample</password>
    </upgraded>
    <careless>
      <password>${password}</password>
      <profile>careless</profile>
    </careless>
    <starved>
      <password>${password}</password>
      <profile>starved</profile>
    </starved>
    <loader>
      <password>${password}</password>
      <grants>
        <query>GRANT INSERT ON restricted.t</query>
        <query>GRANT SELECT, INSERT ON restricted.penstock_offsets</query>
        <query>GRANT SELECT ON system.parts</query>
        <query>GRANT SELECT ON system.merge_tree_settings</query>
      </grants>
    </loader>
    <reader>
      <password>${password}</password>
      <profile>limited</profile>
      <grants>
        <query>GRANT SELECT ON restricted.t</query>
      </grants>
    </reader>
    <inserter>
      <password>${password}</password>
      <grants>
        <query>GRANT INSERT ON restricted.t</query>
      </grants>
    </inserter>
  </users>
</clickhouse>
