package io.laketender.format.parquet.internal.crypto;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The key of one file. What it encrypts is a module: a little-endian length, a nonce, the
 * ciphertext and a tag.
 */
public final class FileKey {
  private static final int KEY_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;

  /** How much longer a module is than what it holds. */
  public static final int OVERHEAD = Integer.BYTES + NONCE_BYTES + TAG_BYTES;

  private static final Set<Integer> AES_KEY_BYTES = Set.of(16, 24, 32);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec key;

  private FileKey(byte[] bytes) {
    key = new SecretKeySpec(bytes, "AES");
  }

  public static FileKey generate() {
    return new FileKey(random(KEY_BYTES));
  }

  /**
   * A key of 256 bits, for scratch files. DuckDB would mistake a shorter one's Base64 for a key.
   */
  public static FileKey generateLong() {
    return new FileKey(random(2 * KEY_BYTES));
  }

  /** Reads a key as the catalog holds it; empty if the text is none. */
  public static Optional<FileKey> parse(String base64) {
    try {
      return Optional.of(Base64.getDecoder().decode(base64))
          .filter(bytes -> AES_KEY_BYTES.contains(bytes.length))
          .map(FileKey::new);
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /** The secret itself, which is for the catalog alone. */
  public String toBase64() {
    return Base64.getEncoder().encodeToString(key.getEncoded());
  }

  /** Another key, as text that is of no use without this one. */
  public String wrap(FileKey other) {
    return Base64.getEncoder()
        .encodeToString(encrypt(ByteBuffer.wrap(other.key.getEncoded())).array());
  }

  /** Empty unless this key has wrapped it. */
  public Optional<FileKey> unwrap(String wrapped) {
    try {
      ByteBuffer module = ByteBuffer.wrap(Base64.getDecoder().decode(wrapped));
      return Optional.of(new FileKey(decrypt(module.position(Integer.BYTES)).array()));
    } catch (IOException | IllegalArgumentException foreign) {
      return Optional.empty();
    }
  }

  /** A whole module of what remains of {@code plain}. */
  public ByteBuffer encrypt(ByteBuffer plain) {
    byte[] nonce = random(NONCE_BYTES);
    ByteBuffer module = ByteBuffer.allocate(plain.remaining() + OVERHEAD).order(LITTLE_ENDIAN);
    module.putInt(module.capacity() - Integer.BYTES).put(nonce);
    try {
      cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(plain, module);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot encrypt with AES-GCM", e);
    }
    return module.flip();
  }

  /** The content of a module, given all of it that follows its length. */
  public ByteBuffer decrypt(ByteBuffer module) throws IOException {
    if (module.remaining() < NONCE_BYTES + TAG_BYTES) {
      throw new IOException("an encrypted part is too short");
    }
    byte[] nonce = new byte[NONCE_BYTES];
    module.get(nonce);
    ByteBuffer plain = ByteBuffer.allocate(module.remaining() - TAG_BYTES);
    try {
      cipher(Cipher.DECRYPT_MODE, nonce).doFinal(module, plain);
    } catch (GeneralSecurityException e) {
      throw new IOException("it does not decrypt with the catalog's key", e);
    }
    return plain.flip();
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    return cipher;
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
