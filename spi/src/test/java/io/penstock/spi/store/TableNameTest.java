package io.penstock.spi.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TableNameTest {
  @Provide
  Arbitrary<String> parts() {
    return Arbitraries.strings().withChars("aB .\"é").ofMinLength(1).ofMaxLength(6);
  }

  @Property(seed = "1", tries = 500)
  void readsBackWhatItWrites(@ForAll("parts") String schema, @ForAll("parts") String name) {
    for (TableName table :
        new TableName[] {new TableName(schema, name), new TableName(null, name)}) {
      assertThat(TableName.parse(table.toString())).isEqualTo(table);
    }
  }

  @Example
  void refusesWhatIsNoName() {
    for (String text : new String[] {"", "a.", ".a", "a.b.c", "\"a"}) {
      assertThatIllegalArgumentException().isThrownBy(() -> TableName.parse(text));
    }
  }
}
