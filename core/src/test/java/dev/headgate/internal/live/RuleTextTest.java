package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.rule.Field;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit keeps the style and the comments of its text. In these rows, ¶ is a line break. */
class RuleTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                   | 2 | rules:¶  - name: api¶    limit: 7¶
            rules: [] # none                     | 2 | rules:¶  - name: api¶    limit: 7 # none
            {rules: []}                          | 1 | {rules: [{name: api, limit: 7}]}
            rules: [{name: a, limit: 1}, ]       | 1 | rules: [{name: a, limit: 1}, {name: api, limit: 7}, ]
            rules:¶- {name: a} # 🚀¶# end¶       | 3 | rules:¶- {name: a} # 🚀¶- name: api¶  limit: 7¶# end¶
            rules:¶    - name: a¶      by: [ip]  | 4 | rules:¶    - name: a¶      by: [ip]¶    - name: api¶      limit: 7
            rules:¶- name: a¶- name: "api" # x   | 3 | rules:¶- name: a¶- name: "api" # x
            rules: [{limit: 1, name: 'api'}]     | 1 | rules: [{limit: 1, name: 'api'}]
            rules:¶- name: a¶  reply:¶    body: >¶      No.¶¶ | 6 | rules:¶- name: a¶  reply:¶    body: >¶      No.¶- name: api¶  limit: 7¶¶
            """)
    void aRuleIsAddedOnlyIfItIsMissing(String before, int line, String after) {
        RuleText text = RuleText.of(before.replace('¶', '\n')).withRule("api", 7L);
        assertThat(text.yaml().replace('\n', '¶')).isEqualTo(after);
        assertThat(text.lineOf("api")).isEqualTo(line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rules: [{name: api}]                            | rules: [{name: api, overrides: {keys: {k: 7}}}]
            rules: [{name: api, Overrides: {keys: {}}}]     | rules: [{name: api, Overrides: {keys: {k: 7}}}]
            rules: [{name: api, overrides: {keys: {"k": 1}}}] | rules: [{name: api, overrides: {keys: {"k": 7}}}]
            rules: # 🚀¶- name: api # a¶- name: b | rules: # 🚀¶- name: api # a¶  overrides:¶    keys:¶      k: 7¶- name: b
            rules:¶- overrides:¶  name: api                 | rules:¶- overrides: {keys: {k: 7}}¶  name: api
            rules:¶- name: api¶  overrides:¶   keys:¶    a: 1 # a¶  limit: 1 | rules:¶- name: api¶  overrides:¶   keys:¶    a: 1 # a¶    k: 7¶  limit: 1
            """)
    void aKeysLimitGoesWhereItsAuthorWouldPutIt(String before, String after) {
        String text = RuleText.of(before.replace('¶', '\n'))
                .withKeyLimit("api", "k", 7L)
                .yaml();
        assertThat(text.replace('\n', '¶')).isEqualTo(after);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"auth0|5f7c", "a: b, c}", "#hash", "null", "${HOME}", "say \"hi\"\\", "x\ny", "*", "<b>é🚀"})
    void anyKeyStaysText(String key) {
        RuleText text = RuleText.NONE.withRule("GET /a:ip", null).withKeyLimit("GET /a:ip", key, 1L);
        assertThat(text.withKeyLimit("GET /a:ip", key, 2L).specs().get(0).get(Field.KEY_LIMITS, Map.of()))
                .isEqualTo(Map.of(key, 2L));
    }
}
