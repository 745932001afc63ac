// The tolerance for comparing amounts of money.
const CENT = 0.01;

// The tools that identify a user (line 10).
const USER_LOOKUP_TOOLS = ['find_user_id_by_email', 'find_user_id_by_name_zip'];

// The tools that return a whole user record.
const USER_TOOLS = ['get_user_details', 'modify_user_address'];

// The tools that return a whole order record.
const ORDER_TOOLS = [
  'get_order_details',
  'cancel_pending_order',
  'exchange_delivered_order_items',
  'modify_pending_order_address',
  'modify_pending_order_items',
  'modify_pending_order_payment',
  'return_delivered_order_items',
];

// The writes that move money at once, each with the number of entries it normally adds to the payment history.
const TRANSACTIONS_PER_WRITE = new Map([
  ['cancel_pending_order', 1],
  ['modify_pending_order_items', 1],
  ['modify_pending_order_payment', 2],
]);

// Returns whether the value is an object other than null or a list.
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Returns the value if it is an object, otherwise an empty object.
function asObject(value) {
  return isObject(value) ? value : {};
}

// Returns a string trimmed, a number as a string, and '' for anything else.
function asText(value) {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

// Returns a list of ids as strings, positions kept ('' for an unusable entry); a lone id gives a list of one.
function asIdList(value) {
  if (Array.isArray(value)) return value.map(asText);
  const id = asText(value);
  return id === '' ? [] : [id];
}

// Returns the objects in a list, or [] when the value is not a list.
function objectsIn(value) {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

// Returns the object that a table holds under an id, or undefined.
function entryById(table, id) {
  const key = asText(id);
  return isObject(table) && Object.hasOwn(table, key) && isObject(table[key]) ? table[key] : undefined;
}

// Returns the sum of the amounts rounded to cents, or undefined when any of them is not a number.
function sumMoney(amounts) {
  if (!amounts.every(Number.isFinite)) return undefined;
  return Math.round(amounts.reduce((sum, amount) => sum + amount, 0) * 100) / 100;
}

// Returns whether the result is a successful call of one of the named tools.
function isSuccessOf(result, toolNames) {
  return !result.isError && toolNames.includes(result.name);
}

// Returns the index of the newest successful result of these tools whose record has this id, or -1.
function latestRecordIndex(results, toolNames, idField, id) {
  const wanted = asText(id);
  if (wanted === '') return -1;
  return results.findLastIndex((result) => isSuccessOf(result, toolNames) && asText(result.json?.[idField]) === wanted);
}

// Returns the distinct user ids found by email or by name and zip, oldest first; [] when none was (lines 10, 14).
function identifiedUserIds(results) {
  const ids = results
    .filter((result) => isSuccessOf(result, USER_LOOKUP_TOOLS))
    .map((result) => asText(result.json ?? result.text));
  return [...new Set(ids)].filter((id) => id !== '');
}

// Returns the order as the newest read or write showed it, or undefined when it has not been seen.
function currentOrder(results, orderId) {
  return results[latestRecordIndex(results, ORDER_TOOLS, 'order_id', orderId)]?.json;
}

// Returns the product with its variants as last read, or undefined when it has not been seen.
function currentProduct(results, productId) {
  return results[latestRecordIndex(results, ['get_product_details'], 'product_id', productId)]?.json;
}

// Returns the payment history entries that the result at this index added; [] when it moved no money.
function transactionsAddedAt(results, index) {
  const { name, json, isError } = results[index];
  if (isError || !TRANSACTIONS_PER_WRITE.has(name)) return [];
  const history = objectsIn(json?.payment_history);
  const before = currentOrder(results.slice(0, index), json?.order_id)?.payment_history;
  return history.slice(Array.isArray(before) ? before.length : -TRANSACTIONS_PER_WRITE.get(name));
}

// Returns a transaction's effect on the customer's funds: positive for a refund, negative for a payment, NaN if absent.
function signedAmount(transaction) {
  if (!Number.isFinite(transaction.amount)) return NaN;
  return transaction.transaction_type === 'refund' ? transaction.amount : -transaction.amount;
}

// Returns the payment method with its balance, if it has one, moved by the transactions made on it.
function withTransactions(method, transactions) {
  if (!Number.isFinite(method?.balance)) return method;
  const changes = transactions.filter((entry) => entry.payment_method_id === method.id).map(signedAmount);
  return { ...method, balance: sumMoney([method.balance, ...changes]) };
}

// Returns the newest user record, with later charges and refunds applied to gift cards, or undefined when not seen.
function currentUser(results, userId) {
  const seenAt = latestRecordIndex(results, USER_TOOLS, 'user_id', userId);
  if (seenAt < 0) return undefined;
  const user = results[seenAt].json;
  if (!isObject(user.payment_methods)) return user;
  const later = results.flatMap((_, index) => (index > seenAt ? transactionsAddedAt(results, index) : []));
  const methods = Object.entries(user.payment_methods).map(([id, method]) => [id, withTransactions(method, later)]);
  return { ...user, payment_methods: Object.fromEntries(methods) };
}

// Returns the id of the order's owner, from the order or from a profile that lists it, or undefined when unknown.
function orderOwnerId(results, orderId) {
  const ownerId = asText(currentOrder(results, orderId)?.user_id);
  const wanted = asText(orderId);
  const profile = results.findLast(
    (result) => isSuccessOf(result, USER_TOOLS) && asIdList(result.json?.orders).includes(wanted),
  );
  return ownerId || asText(profile?.json?.user_id) || undefined;
}

// Returns the user's payment method ({ id, source, balance? }), or undefined when the user is unseen or lacks it.
function findPaymentMethod(user, paymentMethodId) {
  return entryById(user?.payment_methods, paymentMethodId);
}

// Returns the balance of the user's gift card, or undefined when the method is no gift card or the balance is unknown.
function giftCardBalance(user, paymentMethodId) {
  const method = findPaymentMethod(user, paymentMethodId);
  return method?.source === 'gift_card' && Number.isFinite(method.balance) ? method.balance : undefined;
}

// Returns the order's payment history entries that are payments, oldest first; the first is the original payment.
function orderPayments(order) {
  return objectsIn(order?.payment_history).filter((entry) => entry.transaction_type === 'payment');
}

// Returns the order's first item with this item id, or undefined.
function findOrderItem(order, itemId) {
  return objectsIn(order?.items).find((item) => asText(item.item_id) === asText(itemId));
}

// Returns the distinct ids listed more often than the order holds them; [] when the order's items are unknown.
function itemIdsBeyondOrder(order, itemIds) {
  if (!Array.isArray(order?.items)) return [];
  const held = objectsIn(order.items).map((item) => asText(item.item_id));
  const listed = asIdList(itemIds);
  const count = (ids, id) => ids.filter((other) => other === id).length;
  return [...new Set(listed)].filter((id) => count(listed, id) > count(held, id));
}

// Returns the id of the product that an item belongs to, from any product or order seen, or undefined.
function productIdOfItem(results, itemId) {
  const productRead = results.findLast(
    (result) => isSuccessOf(result, ['get_product_details']) && entryById(result.json?.variants, itemId),
  );
  const orderResult = results.findLast(
    (result) => isSuccessOf(result, ORDER_TOOLS) && findOrderItem(result.json, itemId),
  );
  return asText(productRead?.json.product_id ?? findOrderItem(orderResult?.json, itemId)?.product_id) || undefined;
}

// Returns the catalogue variant ({ item_id, options, available, price }) as last read, or undefined when not seen.
function currentVariant(results, itemId) {
  return entryById(currentProduct(results, productIdOfItem(results, itemId))?.variants, itemId);
}

// Returns per old id { oldId, newId, oldItem, oldProduct, newProductId, newVariant }, undefined for what is unseen.
function itemSwaps(results, order, itemIds, newItemIds) {
  const newIds = asIdList(newItemIds);
  return asIdList(itemIds).map((oldId, position) => {
    const newId = newIds[position];
    const oldItem = findOrderItem(order, oldId);
    return {
      oldId,
      newId,
      oldItem,
      oldProduct: currentProduct(results, productIdOfItem(results, oldId)),
      newProductId: productIdOfItem(results, newId),
      newVariant: currentVariant(results, newId),
    };
  });
}

// Returns what the customer owes for itemSwaps (negative: a refund), or undefined if a price is unknown (114, 134).
function priceDifference(swaps) {
  const prices = swaps.map(({ oldItem, newVariant }) => [newVariant?.price, oldItem?.price]);
  if (!prices.flat().every(Number.isFinite)) return undefined;
  return sumMoney(prices.map(([newPrice, oldPrice]) => newPrice - oldPrice));
}

// Returns the names of the calls on this order that come earlier in the same message and have not run yet.
function earlierPendingToolsOnOrder(pending, orderId) {
  const wanted = asText(orderId);
  if (wanted === '') return [];
  return pending
    .filter((call) => call.isEarlier && asText(asObject(call.args).order_id) === wanted)
    .map((call) => call.name);
}
