package io.penstock.testing.iceberg;

import static org.junit.jupiter.api.Assumptions.abort;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.servers.Lake;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

class IcebergChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new WithoutConstraints();
  }

  /** No Iceberg table has a check, a second key or a foreign key, so their tests do not apply. */
  private static final class WithoutConstraints extends IcebergFixture implements ExportFixture {
    private static final Set<ColumnSpec.Rule> CONSTRAINTS =
        Set.of(ColumnSpec.Rule.UNIQUE, ColumnSpec.Rule.IN_BOX, ColumnSpec.Rule.NOT_NEGATIVE);

    WithoutConstraints() {
      super(Lake.Kind.LOCAL.newLake(), Map.of());
    }

    @Override
    public void createTable(String table, ColumnSpec... columns) {
      if (Stream.of(columns).map(ColumnSpec::rule).anyMatch(CONSTRAINTS::contains)) {
        abort("Iceberg has no constraints");
      }
      if (Stream.of(columns)
          .anyMatch(
              column ->
                  column.rule() == ColumnSpec.Rule.KEY && column.type() == ColumnType.FLOAT64)) {
        abort("A float cannot be an identifier field");
      }
      super.createTable(table, columns);
    }

    @Override
    public void createKeyedTable(String table, List<String> key, ColumnSpec... columns) {
      throw new UnsupportedOperationException("Only the export contract needs it");
    }

    @Override
    public void execute(String... statements) {
      abort("The contract uses SQL only to declare constraints");
    }
  }
}
