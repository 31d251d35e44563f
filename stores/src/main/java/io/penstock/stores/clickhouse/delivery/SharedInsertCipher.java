package io.penstock.stores.clickhouse.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.http.RequestBody;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts the rows of a {@link SharedInsert} for the state table, which people may read and write
 * who have no right to the rows' own table. The stored form is a nonce, and then AES-GCM's output.
 */
final class SharedInsertCipher {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final int KEY_BITS = 256;

  /** A person may have chosen the secret, and readers of the state table can test guesses. */
  private static final int STRETCHING_ROUNDS = 600_000;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Kept between connections, since making a key is slow on purpose. */
  private static final Map<List<String>, SecretKey> KEYS = new ConcurrentHashMap<>();

  private final List<String> secrets;
  private final String salt;

  /** Encrypts under the first secret, and decrypts under any. */
  SharedInsertCipher(List<String> secrets, String offsetsName) {
    this.secrets = secrets;
    this.salt = "penstock/pool/" + offsetsName;
  }

  ByteBuffer encrypt(TableName table, RequestBody rows) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    try {
      Cipher cipher = start(Cipher.ENCRYPT_MODE, secrets.get(0), nonce, table);
      ByteBuffer stored =
          ByteBuffer.allocate(NONCE_BYTES + cipher.getOutputSize(Math.toIntExact(rows.size())));
      stored.put(nonce);
      for (ByteBuffer piece : rows.pieces()) {
        cipher.update(piece.duplicate(), stored);
      }
      return stored.put(cipher.doFinal()).flip();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns null if the rows were encrypted under another secret, or are damaged. */
  @Nullable RequestBody decrypt(TableName table, byte[] stored) {
    return secrets.stream()
        .map(secret -> decrypt(secret, table, stored))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable RequestBody decrypt(String secret, TableName table, byte[] stored) {
    try {
      Cipher cipher = start(Cipher.DECRYPT_MODE, secret, Arrays.copyOf(stored, NONCE_BYTES), table);
      return new RequestBody()
          .add(ByteBuffer.wrap(cipher.doFinal(stored, NONCE_BYTES, stored.length - NONCE_BYTES)));
    } catch (AEADBadTagException | IllegalArgumentException unreadable) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher start(int mode, String secret, byte[] nonce, TableName table)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    SecretKey key = KEYS.computeIfAbsent(List.of(secret, salt), unknown -> stretch(secret));
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD(table.toString().getBytes(UTF_8));
    return cipher;
  }

  private SecretKey stretch(String secret) {
    try {
      PBEKeySpec password =
          new PBEKeySpec(secret.toCharArray(), salt.getBytes(UTF_8), STRETCHING_ROUNDS, KEY_BITS);
      SecretKeyFactory factory = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
      return new SecretKeySpec(factory.generateSecret(password).getEncoded(), "AES");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
