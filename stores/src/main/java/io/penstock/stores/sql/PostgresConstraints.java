package io.penstock.stores.sql;

import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.TableConstraints;
import io.penstock.spi.store.screen.TableConstraints.Limits;
import io.penstock.spi.store.screen.TableConstraints.OnDelete;
import io.penstock.spi.store.screen.TableConstraints.Referrers;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a query can test of a PostgreSQL table that has no triggers, rules or policies. */
public final class PostgresConstraints {
  /**
   * Each row is a fact about the table. The constraints come in the order in which the server tests
   * them. "reached" has the tables that a delete can cascade to. A constraint is bound to its
   * operators and functions, whereas a query must find them by name: a bare = may be another
   * operator or none, and a name needs the right to use its schema. The replica role, which
   * suspends foreign keys, suspends deferrable unique keys too.
   *
   * <p>An index can refuse a row unless its expressions call only functions that raise no errors:
   * the leakproof ones, and some common others. Its entries have a largest size, unless it keeps
   * only hashes or short parts of values.
   */
  private static final String QUERY =
      """
      WITH RECURSIVE root(id, has_foreign_keys) AS (SELECT ?::oid, ?),
      part(id) AS (
        SELECT inhrelid FROM root, pg_catalog.pg_inherits WHERE inhparent = root.id
        UNION SELECT inhrelid FROM part, pg_catalog.pg_inherits WHERE inhparent = part.id),
      link AS NOT MATERIALIZED (
        SELECT c.* FROM root, pg_catalog.pg_constraint c WHERE contype = 'f' AND has_foreign_keys),
      reached(id, action) AS (
        SELECT conrelid, confdeltype FROM root, link
        WHERE confrelid = root.id AND confdeltype IN ('c', 'n', 'd')
        UNION SELECT conrelid, confdeltype FROM reached, link
        WHERE confrelid = reached.id AND confdeltype IN ('c', 'n', 'd')),
      col AS (
        SELECT a.*, typname, typnamespace, typtype, typcategory, typbasetype, typelem, typcollation
        FROM root, pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = atttypid
        WHERE attrelid = id AND attnum > 0 AND NOT attisdropped),
      fact(rank, kind, name, numbers, other, other_numbers, text, is_plain) AS (
        SELECT 0, 'table', NULL::name, NULL::int2[], id, NULL::int2[], NULL::text,
          NOT relispartition AND (relkind = 'p' OR NOT EXISTS (TABLE part))
          AND pg_catalog.has_table_privilege(id, 'SELECT')
          AND pg_catalog.has_database_privilege(pg_catalog.current_database(), 'TEMPORARY')
          AND NOT EXISTS (SELECT FROM col WHERE NOT pg_catalog.has_schema_privilege(typnamespace, 'USAGE'))
          AND NOT EXISTS (SELECT FROM col JOIN pg_catalog.pg_collation l ON l.oid = attcollation
                          WHERE NOT collisdeterministic)
          AND NOT EXISTS (SELECT FROM part, pg_catalog.pg_constraint WHERE part.id IN (conrelid, confrelid)
                          AND conparentid = 0 AND coninhcount = 0 AND contype <> 'n')
          AND NOT EXISTS (SELECT FROM part, pg_catalog.pg_index JOIN pg_catalog.pg_class i ON i.oid = indexrelid
                          WHERE indrelid = part.id AND indisunique AND NOT i.relispartition)
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = id AND has_foreign_keys
            AND (tgenabled <> 'O' OR pg_catalog.current_setting('session_replication_role') = 'replica'))
        FROM root JOIN pg_catalog.pg_class ON oid = id
        UNION ALL
        SELECT 1, CASE WHEN EXISTS (
            SELECT FROM unnest(conkey) k LEFT JOIN col ON attnum = k
            WHERE attnum IS NULL OR attgenerated <> '' OR attcollation <> typcollation
              OR typtype = 'd' OR typname IN ('bpchar', 'bit') OR (typelem <> 0 AND atttypmod >= 0))
          OR EXISTS (
            SELECT FROM pg_catalog.pg_depend, pg_catalog.pg_identify_object(refclassid, refobjid, 0) o
            WHERE classid = c.tableoid AND objid = c.oid
              AND NOT pg_catalog.has_schema_privilege(pg_catalog.to_regnamespace(o.schema), 'USAGE'))
          THEN 'other check' WHEN convalidated THEN 'check' ELSE 'new check' END,
          conname, conkey, NULL, NULL, pg_catalog.pg_get_expr(conbin, conrelid),
          NOT EXISTS (SELECT FROM pg_catalog.pg_depend JOIN pg_catalog.pg_proc p ON p.oid = refobjid
                      WHERE classid = c.tableoid AND objid = c.oid AND refclassid = p.tableoid
                        AND provolatile <> 'i')
          AND (pg_catalog.to_jsonb(c) ->> 'conenforced') IS DISTINCT FROM 'false'
        FROM root, pg_catalog.pg_constraint c WHERE conrelid = id AND contype = 'c'
        UNION ALL
        SELECT 1, 'other check', NULL, NULL, NULL, NULL, NULL, true
        FROM root
        WHERE EXISTS (
            SELECT FROM pg_catalog.pg_index, pg_catalog.concat(indexprs, indpred) tree
            WHERE indrelid = ANY (ARRAY(TABLE part) || id) AND (tree ~ 'COERCE(VIAIO|TODOMAIN)|XMLEXPR|JSON'
              OR EXISTS (
                SELECT FROM pg_catalog.regexp_matches(tree, 'funcid ([0-9]+)', 'g') called
                  JOIN pg_catalog.pg_proc p ON p.oid = called[1]::oid
                WHERE NOT proleakproof AND NOT (pronamespace = 'pg_catalog'::regnamespace AND proname
                  ~ '^(lower|upper|btrim|md5|textcat|date|date_trunc|to_tsvector|jsonb_object_field(_text)?|(enum|numeric)_(eq|ne|[lg][te]))$'))))
          OR EXISTS (SELECT FROM pg_catalog.pg_partitioned_table
                     WHERE partrelid = ANY (ARRAY(TABLE part) || id) AND partdefid = 0 AND partexprs IS NOT NULL)
          OR EXISTS (SELECT FROM part, pg_catalog.pg_attribute own JOIN col USING (attname)
                     WHERE own.attrelid = part.id AND own.attnotnull AND NOT col.attnotnull)
        UNION ALL
        SELECT 3 - indisprimary::int, 'unique', relname, (indkey::int2[])[0 : indnkeyatts - 1],
          NULL, NULL, pg_catalog.to_jsonb(i) ->> 'indnullsnotdistinct',
          NOT indisexclusion AND indisvalid AND indexprs IS NULL AND indpred IS NULL
          AND (indimmediate OR (has_foreign_keys
            AND pg_catalog.current_setting('session_replication_role') <> 'replica'))
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_opclass WHERE oid = ANY (indclass)
                          AND NOT (opcdefault AND pg_catalog.pg_opclass_is_visible(oid)))
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_collation
                          WHERE oid = ANY (indcollation) AND NOT collisdeterministic)
        FROM root, pg_catalog.pg_index i JOIN pg_catalog.pg_class ON oid = indexrelid
        WHERE indrelid = id AND (indisunique OR indisexclusion)
        UNION ALL
        SELECT 4, 'reference', conname, conkey, confrelid, confkey, NULL,
          (confmatchtype = 's' OR cardinality(conkey) = 1)
          AND NOT EXISTS (
            SELECT FROM unnest(conkey, conpfeqop) u(k, equality) JOIN col ON attnum = k
              JOIN pg_catalog.pg_operator o ON o.oid = equality
            WHERE NOT pg_catalog.pg_operator_is_visible(o.oid) OR oprright NOT IN (
              atttypid, typbasetype, 'text'::regtype, 'numeric'::regtype, 'anyenum'::regtype))
          AND pg_catalog.has_schema_privilege(relnamespace, 'USAGE')
          AND pg_catalog.has_table_privilege(confrelid, 'SELECT')
          AND NOT pg_catalog.row_security_active(confrelid) AND (relkind = 'p' OR NOT relhassubclass)
          AND NOT pg_catalog.to_jsonb(link) @> ANY (ARRAY['{"conenforced": false}', '{"conperiod": true}']::jsonb[])
        FROM root, link JOIN pg_catalog.pg_class p ON p.oid = confrelid
        WHERE conrelid = id AND conparentid = 0
        UNION ALL
        SELECT 5, 'referrer', conname, confkey, NULL, NULL, NULL, true
        FROM root, link WHERE confrelid = id
        UNION ALL
        SELECT 5, 'indirect', conname, NULL, conrelid, NULL, NULL, true
        FROM reached, link WHERE confrelid = id
        UNION ALL
        SELECT 5, CASE WHEN action = 'd' OR relhasrules OR EXISTS (SELECT FROM pg_catalog.pg_trigger
            WHERE tgrelid = id AND NOT tgisinternal) THEN 'any effect' ELSE 'cascade' END,
          relname, NULL, NULL, NULL, NULL, true
        FROM reached JOIN pg_catalog.pg_class ON oid = id
        UNION ALL
        SELECT 5, 'partition', attname, ARRAY[col.attnum], NULL, NULL, NULL, true
        FROM root, pg_catalog.pg_partitioned_table, pg_catalog.pg_attribute own JOIN col USING (attname)
        WHERE partrelid = ANY (ARRAY(TABLE part) || id) AND partdefid = 0
          AND own.attrelid = partrelid AND own.attnum = ANY (partattrs)
        UNION ALL
        SELECT 5, 'index', relname, array_agg(col.attnum ORDER BY col.attnum), NULL, NULL, NULL, true
        FROM root, pg_catalog.pg_index JOIN pg_catalog.pg_class i ON i.oid = indexrelid
          JOIN pg_catalog.pg_am am ON am.oid = relam
          JOIN pg_catalog.pg_attribute own ON own.attrelid = indrelid JOIN col USING (attname)
        WHERE indrelid = ANY (ARRAY(TABLE part) || id) AND NOT relispartition AND col.attlen < 0
          AND NOT (typname = 'numeric' AND col.atttypmod >= 0)
          AND amname <> 'hash' AND (amname <> 'gin' OR typelem <> 0 OR indexprs IS NOT NULL)
          AND (own.attnum = ANY (indkey) OR indexprs::text ~ (':varattno ' || own.attnum || ' '))
        GROUP BY i.oid, relname
        UNION ALL
        SELECT 5, 'fresh', attname, ARRAY[attnum], NULL, NULL, NULL, true
        FROM col LEFT JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attidentity <> '' OR pg_catalog.pg_get_expr(adbin, adrelid)
          ~ '^([[:alnum:]_]+[.])?(nextval[(][^()]*|(gen_random_uuid|uuid_generate_v4|uuidv[47])[(])[)]$')
      SELECT kind, name, text, nspname, relname,
        is_plain AND (kind NOT IN ('unique', 'reference', 'referrer') OR NOT EXISTS (
          SELECT FROM col WHERE attnum = ANY (numbers)
            AND (attgenerated <> '' OR (typtype = 'd' AND typcategory = 'E')))) AS is_plain,
        ARRAY(SELECT attname::text FROM unnest(numbers) WITH ORDINALITY u(k, place)
              JOIN col ON attnum = k ORDER BY place) AS columns,
        ARRAY(SELECT attname::text FROM unnest(other_numbers) WITH ORDINALITY u(k, place)
              JOIN pg_catalog.pg_attribute ON attrelid = other AND attnum = k ORDER BY place)
          AS other_columns
      FROM fact LEFT JOIN pg_catalog.pg_class c ON c.oid = other
        LEFT JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      ORDER BY rank, name
      """;

  /** An entry of a B-tree has up to 2704 bytes. The rest is left for columns of fixed size. */
  private static final int SAFE_INDEX_BYTES = 2000;

  /**
   * A row of the query.
   *
   * @param table the quoted name of the table that it is about, if it names one
   * @param isPlain whether a query can tell all that it does
   */
  private record Fact(
      String kind,
      String name,
      String text,
      String table,
      List<Integer> columns,
      List<String> otherColumns,
      boolean isPlain) {}

  private PostgresConstraints() {}

  /**
   * Returns null if no query can tell what the table's changes do.
   *
   * @param columns the names of its columns, in their order
   * @param hasOtherChecks whether a domain, a cast or a generated column may refuse a row
   */
  public static @Nullable TableConstraints of(
      SqlConnection connection,
      int oid,
      List<String> columns,
      ForeignKeys foreignKeys,
      boolean hasOtherChecks) {
    List<Fact> facts =
        connection.query(QUERY, row -> factOf(row, columns), oid, !foreignKeys.areSuspended());
    if (facts.isEmpty() || !facts.stream().allMatch(Fact::isPlain)) {
      return null;
    }
    Set<String> kinds = facts.stream().map(Fact::kind).collect(Collectors.toSet());
    OnDelete cascading = kinds.contains("cascade") ? OnDelete.CASCADES : OnDelete.RESTRICTS;
    return new TableConstraints(
        facts.get(0).table(),
        facts.stream().map(PostgresConstraints::constraintOf).filter(Objects::nonNull).toList(),
        // A check that is not validated can refuse an update for a value that was there before.
        hasOtherChecks || kinds.contains("other check") || kinds.contains("new check"),
        columnsOf(facts, "fresh"),
        new Referrers(
            columnsOf(facts, "referrer"),
            kinds.contains("any effect") ? OnDelete.UNKNOWN : cascading,
            ofKind(facts, "indirect").map(Fact::table).collect(Collectors.toSet())),
        new Limits(
            ofKind(facts, "index").map(Fact::columns).distinct().toList(),
            SAFE_INDEX_BYTES,
            columnsOf(facts, "partition")));
  }

  private static Fact factOf(ResultSet row, List<String> columns) throws SQLException {
    String table = row.getString("relname");
    List<Integer> own = names(row, "columns").stream().map(columns::indexOf).toList();
    return new Fact(
        row.getString("kind"),
        String.valueOf(row.getString("name")),
        String.valueOf(row.getString("text")),
        table == null ? "" : Sql.quote(new TableName(row.getString("nspname"), table)),
        own,
        names(row, "other_columns"),
        // A column may have been added since the others were read.
        row.getBoolean("is_plain") && !own.contains(-1));
  }

  private static @Nullable Constraint constraintOf(Fact fact) {
    return switch (fact.kind()) {
      case "check", "new check" ->
          new Constraint.Check(
              violation("new row violates check", fact, "23514"), fact.columns(), fact.text());
      case "unique" ->
          new Constraint.Unique(
              violation("duplicate key value violates unique", fact, "23505"),
              fact.columns(),
              Boolean.parseBoolean(fact.text()));
      case "reference" ->
          new Constraint.Reference(
              violation(
                  "key is not present in table " + fact.table() + ", which violates foreign key",
                  fact,
                  "23503"),
              fact.columns(),
              fact.table(),
              fact.otherColumns());
      default -> null;
    };
  }

  private static String violation(String what, Fact fact, String state) {
    return "PostgreSQL: %s constraint \"%s\" (SQLSTATE %s)".formatted(what, fact.name(), state);
  }

  private static Set<Integer> columnsOf(List<Fact> facts, String kind) {
    return ofKind(facts, kind).flatMap(fact -> fact.columns().stream()).collect(Collectors.toSet());
  }

  private static Stream<Fact> ofKind(List<Fact> facts, String kind) {
    return facts.stream().filter(fact -> fact.kind().equals(kind));
  }

  private static List<String> names(ResultSet row, String column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
