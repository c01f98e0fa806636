"""The templates of Vue, Svelte, Astro and Angular components, and auto-imports."""

from tests.index.resolve.marked import check, repository


def lines(references):
    return [(each.path, each.line) for each in references if each.confidence == "resolved"]


def test_a_vue_template_uses_what_its_script_binds(root):
    check(
        root,
        """
        --- tax.ts
        export function rate() {}
        export class Item { price() {} }
        --- Tag.vue
        <template><b /></template>
        --- Shelf.vue
        <template>
          <p>größe {{ rate() }}</p>                             // calls tax.ts:rate
          <price-tag :n="rate()" />                             // imports Tag.vue
          <PriceTag @click="restock" />                         // calls Shelf.vue:restock
          <li v-for="item in items">{{ item.price() }}</li>     // calls tax.ts:Item.price
          <li v-for="rate in rates">{{ rate() }}</li>           // calls nothing
          <Row #default="{ restock }"><i @click="restock()" /></Row>  // calls nothing
          <p title="rate()">rate()</p>                          // calls nothing
          <!-- {{ rate() }} <PriceTag /> -->                    // imports nothing
          <p v-if="rate() > 1">{{ a // b }}</p>                 // calls tax.ts:rate
        </template>
        <script setup lang="ts">
        import { rate, Item } from "./tax"
        import PriceTag from "./Tag.vue"
        const items: Item[] = []
        function restock() {}
        </script>
        """,
    )


def test_a_vue_template_sees_the_options_or_the_class_of_its_component(root):
    check(
        root,
        """
        --- Options.vue
        <template>
          <a @click="save">{{ total() }}</a>    // calls Options.vue:save Options.vue:total
          <a @click="inner()" />                // calls Options.vue:setup.inner
          <a @click="query()" />                // calls nothing
        </template>
        <script>
        export default {
          watch: {
            query() {},
          },
          computed: { total() {} },
          methods: {
            save() {},
            fetch() {
              this.save()                       // calls Options.vue:save
              fetch()                           // calls nothing
            },
          },
          setup() {
            function inner() {}
            return { inner }
          },
        }
        </script>
        --- Class.vue
        <template><a @click="save()" /></template>  // calls Class.vue:Form.save
        <script lang="ts">
        export default class Form extends Vue { save() {} }
        </script>
        """,
    )


def test_a_svelte_template_uses_what_its_script_binds(root):
    check(
        root,
        """
        --- lib/index.ts
        export { default as Row } from "./Row.svelte"
        export function rate() {}
        export function tooltip() {}
        --- lib/Row.svelte
        <tr />
        --- List.svelte
        <script lang="ts">
          import { rate, tooltip, Row } from "./lib"
          function pick() {}
        </script>
        {#if rate() > 1}<Row />{/if}                            // imports lib/Row.svelte
        {#each rate() as item, index (item.id)}                 // calls lib/index.ts:rate
          {@const net = rate()}                                 // calls lib/index.ts:rate
          <a on:click={() => pick()} use:tooltip>it's</a>       // calls List.svelte:pick lib/index.ts:tooltip
        {:else if pick()}                                       // calls List.svelte:pick
        {/each}
        {#each rates as rate}{rate()}{/each}                    // calls nothing
        {#snippet cell(pick)}{pick()}{/snippet}                 // calls nothing
        {#await rate() then value}{@html pick()}{/await}        // calls lib/index.ts:rate List.svelte:pick
        <style>a { color: rate(); }</style>                     // calls nothing
        """,
    )


def test_astro_has_code_in_its_front_matter_its_markup_and_its_scripts(root):
    check(
        root,
        """
        --- dates.ts
        export function short() {}
        --- Card.astro
        <div />
        --- blog.astro
        ---
        import { short } from "./dates"                 // imports dates.ts
        import Card from "./Card.astro"
        const today = short()                           // calls dates.ts:short
        ---
        <h1>{short()}</h1>                              // calls dates.ts:short
        <Card />                                        // imports Card.astro
        {posts.map((post) => <p>{short(post)}</p>)}     // calls dates.ts:short
        <script>short()</script>                        // calls dates.ts:short
        """,
    )


def test_an_angular_template_uses_the_members_of_its_component(root):
    check(
        root,
        """
        --- base.ts
        export class Base { close() {} }
        export class Basket { total() {} }
        --- money.pipe.ts
        @Pipe({ name: "money" })
        export class MoneyPipe {}
        --- cart.ts
        import { Component } from "@angular/core"
        import { Base, Basket } from "./base"
        @Component({
          selector: "app-cart",
          templateUrl: "./cart.html",                   // imports cart.html
        })
        export class Cart extends Base {
          basket: Basket
          save() {}
          row() {}
        }
        --- cart.html
        <a (click)="save(); close()"></a>               // calls cart.ts:Cart.save base.ts:Base.close
        {{ basket.total() | money: 2 }}                 // calls base.ts:Basket.total money.pipe.ts:MoneyPipe
        <li *ngFor="let row of save()">{{ row() }}</li> // calls cart.ts:Cart.save
        @if (save(); as saved) { {{ a || money }} }     // calls cart.ts:Cart.save
        <p title="save()">save()</p>                    // calls nothing
        --- shop.ts
        import { Component } from "@angular/core"
        // Größe
        @Component({
          template: `
            <app-cart (done)="save()" />                // calls shop.ts:Shop.save cart.ts:Cart
            <app-cart />                                // imports nothing
          `,
        })
        export class Shop {
          save() { save() }                             // calls nothing
        }
        """,
    )


NUXT = """
--- package.json
{}
--- nuxt.config.ts
export default defineNuxtConfig({ modules: ["@pinia/nuxt"], imports: { dirs: ["~/extra/**"] } })
--- app/composables/useTotals.ts
export function useTotals() {}
function hidden() {}
--- app/composables/use-clock.ts
export default function () {}
--- app/composables/index.ts
export * from "./nested/passed"
--- app/composables/nested/passed.ts
export function passed() {}
--- app/composables/nested/deep.ts
export function deep() {}
--- app/extra/a/b.ts
export const listed = () => {}
--- app/stores/cart.ts
export function useCart() {}
--- layers/base/nuxt.config.ts
export default {}
--- layers/base/utils/vat.ts
export function addVat() {}
--- server/utils/db.ts
export function useDb() {}
--- app/components/base/Button.vue
<template><b /></template>
--- app/components/base/BaseCard.vue
<template><b /></template>
--- app/components/chart/index.vue
<template><b /></template>
--- app/layouts/admin.vue
<template><slot /></template>
"""


def test_nuxt_supplies_composables_and_components_with_no_import(root):
    check(
        root,
        NUXT
        + """\
--- server/api/bill.ts
useDb()                                 // calls server/utils/db.ts:useDb
useTotals()                             // calls nothing
--- docs/package.json
{}
--- docs/main.ts
useTotals()                             // calls nothing
--- app/plugins/explicit.ts
import { useTotals } from "#imports"
import { BaseCard } from "#components"  // imports app/components/base/BaseCard.vue
useTotals()                             // calls app/composables/useTotals.ts:useTotals
--- app/pages/bill.vue
<script setup lang="ts">
definePageMeta({ layout: "admin" })     // imports app/layouts/admin.vue
useTotals()                             // imports app/composables/useTotals.ts
useTotals()                             // calls app/composables/useTotals.ts:useTotals
useClock()                              // imports app/composables/use-clock.ts
useClock()                              // calls app/composables/use-clock.ts:default
passed()                                // imports app/composables/nested/passed.ts
listed(useCart())                       // calls app/extra/a/b.ts:listed app/stores/cart.ts:useCart
hidden(deep(), useDb())                 // calls nothing
function own(useCart) { useCart() }     // calls nothing
</script>
<template>
  {{ addVat() }}                        // calls layers/base/utils/vat.ts:addVat
  <BaseButton />                        // imports app/components/base/Button.vue
  <lazy-base-card />                    // imports app/components/base/BaseCard.vue
  <Chart />                             // imports app/components/chart/index.vue
  <NuxtLink />                          // imports nothing
</template>
""",
    )


def test_auto_imports_follow_the_settings(root):
    files = """
        --- src/hooks/clock.ts
        export function useClock() {}
        --- src/main.ts
        import "./style.css"
        useClock()
        """
    with repository(root, files) as repo:
        assert not lines(repo.callers("useClock"))
        (root / "vite.config.ts").write_text(
            'export default { plugins: [AutoImport({ dirs: ["src/hooks"] })] }'
        )
        assert lines(repo.callers("useClock")) == [("src/main.ts", 2)]
        assert lines(repo.references("src/hooks/clock.ts")) == [("src/main.ts", 2)]
        assert "src/main.ts" in repo.impact("src/hooks/clock.ts").files
        (root / "vite.config.ts").unlink()
        assert not lines(repo.callers("useClock"))
