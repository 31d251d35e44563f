package io.penstock.spi.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameMatcherTest {
  @ParameterizedTest
  @CsvSource({
    "userId, user_id, 0",
    "user-id, id|user_id, 1",
    "UserID, user_id, 0",
    "User ID, user_id, 0",
    "user_id, userId, 0",
    "userId, user_id|userId|userid, 1",
    "userId, user_id|userid, 1",
    "aBc, ab_c|a_bc, 1",
    "abc, ab_c|a_bc, -1",
    "name, Name|NAME, -1",
    "user.id, user_id, -1",
    "'', _, -1",
    "-, _, -1"
  })
  void findsTheOneBestMatch(String name, String names, int expected) {
    assertThat(new NameMatcher(List.of(names.split("\\|"))).indexOf(name)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "userId, user_id",
    "UserID, user_id",
    "user-id, user_id",
    "USER_ID, user_id",
    "HTTPStatus, http_status",
    "userIDs, user_ids",
    "ipv4Address, ipv4_address",
    "line1, line1",
    "Total (USD), total_usd",
    "@timestamp, timestamp",
    "_id, _id",
    "__connect_topic, __connect_topic",
    "größeÄnderung, größe_änderung",
    "%, %"
  })
  void spellsInSnakeCase(String name, String expected) {
    assertThat(NameMatcher.snakeCase(name)).isEqualTo(expected);
    assertThat(NameMatcher.snakeCase(expected)).isEqualTo(expected);
  }
}
