package io.laketender;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.table.TableFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Options as one flat JSON object, such as <code>{"older_than":"7days","num_threads":"4"}</code>.
 */
public final class OptionsJson {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private OptionsJson() {}

  /** Each value that is set, as text, in order of name. Equal options give equal JSON. */
  public static String write(Options options) {
    StringWriter json = new StringWriter();
    try (JsonGenerator generator = JSON.createGenerator(json)) {
      generator.writeStartObject();
      for (Map.Entry<String, String> option : options.asText().entrySet()) {
        generator.writeStringField(option.getKey(), option.getValue());
      }
      generator.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return json.toString();
  }

  /**
   * Reads options. A value is text as a person would type it, a number, a boolean, or null for
   * unset.
   *
   * @param formatOptions those allowed besides {@link CommonOptions}: {@code LanceOptions.ALL},
   *     {@code DuckLakeOptions.ALL}, or any {@link TableFormat#options}
   * @throws InvalidOptionException for malformed JSON, an unknown name or a bad value
   */
  public static Options read(String json, Collection<Option<?>> formatOptions) {
    try (JsonParser parser = JSON.createParser(json)) {
      require(parser.nextToken() == JsonToken.START_OBJECT, "they must be one object");
      Options options = Options.none();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        Option<?> option = named(parser.currentName(), formatOptions);
        JsonToken value = parser.nextToken();
        require(value.isScalarValue(), option + " must be text, a number or a boolean");
        options =
            value == JsonToken.VALUE_NULL ? options : options.withText(option, parser.getText());
      }
      require(parser.nextToken() == null, "they must be one object");
      return options;
    } catch (JsonProcessingException e) {
      throw new InvalidOptionException(
          "the options are not valid JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Option<?> named(String name, Collection<Option<?>> formatOptions) {
    return Stream.concat(CommonOptions.ALL.stream(), formatOptions.stream())
        .filter(option -> option.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "there is no option '" + name + "'; check its spelling"));
  }

  private static void require(boolean condition, String rule) {
    if (!condition) {
      throw new InvalidOptionException("the JSON options cannot be read: " + rule);
    }
  }
}
